{{- if .Values.disruptionBudget.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "labelsieve.name" . }}
  labels: {{- include "labelsieve.labels" (list . "service") | nindent 4 }}
spec:
  maxUnavailable: {{ .Values.disruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "labelsieve.selector" (list . "service") | nindent 6 }}
{{- end }}
