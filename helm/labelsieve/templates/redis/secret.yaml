{{- if include "labelsieve.hasOwnRedis" . }}
{{- $name := printf "%s-redis" (include "labelsieve.name" .) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "labelsieve.labels" (list . "redis") | nindent 4 }}
data:
  redis-password: {{ include "labelsieve.keptOrRandom" (list . $name "redis-password") }}
{{- else if and .Values.redis.url (not .Values.redis.existingSecret) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "labelsieve.redisUrlSecret" . }}
  labels: {{- include "labelsieve.labels" (list . "redis") | nindent 4 }}
data:
  redis-url: {{ .Values.redis.url | b64enc | quote }}
{{- end }}
