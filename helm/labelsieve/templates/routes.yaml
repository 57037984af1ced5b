{{- if (.Values.gateway).enabled }}
{{- $gateway := .Values.gateway }}
{{- if eq $gateway.host $gateway.grpcHost }}
{{- fail "gateway.host and gateway.grpcHost must differ, since a Gateway may refuse two kinds of route on one name." }}
{{- end }}
{{- $parent := pick $gateway "name" "namespace" }}
{{- with $gateway.sectionName }}{{ $_ := set $parent "sectionName" . }}{{ end }}
{{- range $kind, $host := dict "HTTPRoute" $gateway.host "GRPCRoute" $gateway.grpcHost }}
{{- if $host }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ include "labelsieve.name" $ }}
  labels: {{- include "labelsieve.labels" (list $ "service") | nindent 4 }}
spec:
  parentRefs: [{{ toJson $parent }}]
  hostnames: [{{ quote $host }}]
  rules:
    - backendRefs:
        - name: {{ include "labelsieve.name" $ }}
          port: {{ eq $kind "HTTPRoute" | ternary 8000 50051 }}
      {{- if eq $kind "HTTPRoute" }}
      timeouts:
        request: {{ $.Values.maxRequestSeconds | int64 }}s
      {{- end }}
{{- end }}
{{- end }}
{{- end }}
