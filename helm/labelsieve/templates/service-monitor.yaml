{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "labelsieve.name" . }}
  labels: {{- include "labelsieve.labels" (list . "service") | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "labelsieve.selector" (list . "service") | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      {{- if .Values.tls.enabled }}
      scheme: https
      tlsConfig:
        serverName: {{ include "labelsieve.name" . }}.{{ .Release.Namespace }}.svc
        ca:
          secret:
            name: {{ include "labelsieve.tlsSecret" . }}
            key: ca.crt
      {{- end }}
{{- end }}
