{{- if and (include "labelsieve.modelClaim" .) (not .Values.models.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "labelsieve.modelClaim" . }}
  labels: {{- include "labelsieve.labels" (list . "models") | nindent 4 }}
  annotations:
    # Trained models outlive the release.
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .Values.models.accessMode }}]
  {{- with .Values.models.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.models.size }}
{{- end }}
