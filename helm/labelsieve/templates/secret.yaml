{{- if and .Values.auth.enabled (not .Values.auth.existingSecret) }}
{{- $name := include "labelsieve.name" . }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "labelsieve.labels" (list . "service") | nindent 4 }}
data:
  api-key: {{ include "labelsieve.keptOrRandom" (list . $name "api-key") }}
{{- end }}
