{{- if .Values.networkPolicy.enabled }}
{{- $namespaces := .Values.networkPolicy.namespaces }}
{{- if .Values.ingress.enabled }}{{ $namespaces = append $namespaces .Values.ingress.controllerNamespace }}{{ end }}
{{- if (.Values.gateway).enabled }}{{ $namespaces = append $namespaces .Values.gateway.namespace }}{{ end }}
{{- if .Values.serviceMonitor.enabled }}{{ $namespaces = append $namespaces .Values.serviceMonitor.prometheusNamespace }}{{ end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "labelsieve.name" . }}
  labels: {{- include "labelsieve.labels" (list . "service") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "labelsieve.selector" (list . "service") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8000}, {port: 50051}]
      from:
        - podSelector: {}
        {{- range uniq $namespaces }}
        - namespaceSelector: {{ eq . "*" | ternary dict (dict "matchLabels" (dict "kubernetes.io/metadata.name" .)) | toJson }}
        {{- end }}
  egress:
    # OpenShift's DNS pods listen on 5353.
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}, {port: 5353, protocol: UDP}, {port: 5353, protocol: TCP}]
    {{- if include "labelsieve.hasOwnRedis" . }}
    - ports: [{port: 6379}]
      to:
        - podSelector:
            matchLabels: {{- include "labelsieve.selector" (list . "redis") | nindent 14 }}
    {{- else if include "labelsieve.redisUrlSecret" . }}
    - ports: [{port: {{ regexReplaceAll "^.*(@|//)" .Values.redis.url "" | regexFind ":[0-9]+(/|\\?|$)" | regexFind "[0-9]+" | default .Values.redis.port }}}]
    {{- end }}
{{- end }}
