{{- if include "labelsieve.hasOwnRedis" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "labelsieve.name" . }}-redis
  labels: {{- include "labelsieve.labels" (list . "redis") | nindent 4 }}
spec:
  selector: {{- include "labelsieve.selector" (list . "redis") | nindent 4 }}
  ports:
    - name: redis
      port: 6379
      targetPort: redis
{{- end }}
