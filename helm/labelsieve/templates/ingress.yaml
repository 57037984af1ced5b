{{- if .Values.ingress.enabled }}
{{- $hosts := dict "http" .Values.ingress.host }}
{{- with .Values.ingress.grpcHost }}{{ $_ := set $hosts "grpc" . }}{{ end }}
{{- $seconds := .Values.maxRequestSeconds | int64 | toString }}
{{- range $port, $host := $hosts }}
{{- $nginx := dict
  "nginx.ingress.kubernetes.io/backend-protocol" (printf "%s%s" (upper $port) (ternary "S" "" $.Values.tls.enabled))
  "nginx.ingress.kubernetes.io/proxy-body-size" (printf "%dm" (int64 $.Values.maxRequestMb))
  "nginx.ingress.kubernetes.io/proxy-read-timeout" $seconds
  "nginx.ingress.kubernetes.io/proxy-send-timeout" $seconds
  "nginx.ingress.kubernetes.io/proxy-request-buffering" "off"
}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "labelsieve.name" $ }}-{{ $port }}
  labels: {{- include "labelsieve.labels" (list $ "service") | nindent 4 }}
  annotations: {{- mergeOverwrite $nginx $.Values.ingress.annotations | toYaml | nindent 4 }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $.Values.ingress.tlsSecret }}
  tls:
    - secretName: {{ quote . }}
      hosts: {{ list $host | compact | toJson }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "labelsieve.name" $ }}
                port:
                  name: {{ $port }}
{{- end }}
{{- end }}
