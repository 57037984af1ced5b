{{/* Short enough for the longest suffix, that of the training Job. */}}
{{- define "labelsieve.name" -}}
{{- ternary .Release.Name (printf "%s-labelsieve" .Release.Name) (contains "labelsieve" .Release.Name) | trunc 47 | trimSuffix "-" -}}
{{- end }}

{{/* These two take (list $ COMPONENT). */}}
{{- define "labelsieve.selector" -}}
app.kubernetes.io/name: labelsieve
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "labelsieve.labels" -}}
{{ include "labelsieve.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "labelsieve.image" -}}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end }}

{{/* What every pod has. It takes (list $ USER_ID). */}}
{{- define "labelsieve.pod" -}}
automountServiceAccountToken: false
# Or a Service named labelsieve would set LABELSIEVE_ variables of its own.
enableServiceLinks: false
{{- with (first .).Values.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
{{- end }}

{{- define "labelsieve.restricted" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{- define "labelsieve.keySecret" -}}
{{ .Values.auth.existingSecret | default (include "labelsieve.name" .) }}
{{- end }}

{{- define "labelsieve.tlsSecret" -}}
{{ .Values.tls.existingSecret | default (printf "%s-tls" (include "labelsieve.name" .)) }}
{{- end }}

{{/* The Secret with an outside Redis's URL, or nothing. */}}
{{- define "labelsieve.redisUrlSecret" -}}
{{ .Values.redis.existingSecret | default (.Values.redis.url | empty | ternary "" (printf "%s-redis-url" (include "labelsieve.name" .))) }}
{{- end }}

{{- define "labelsieve.hasOwnRedis" -}}
{{ if and .Values.redis.enabled (not (include "labelsieve.redisUrlSecret" .)) }}true{{ end }}
{{- end }}

{{/* The model volume's claim, or nothing. */}}
{{- define "labelsieve.modelClaim" -}}
{{ .Values.models.existingClaim | default (or .Values.models.enabled .Values.training.enabled | ternary (printf "%s-models" (include "labelsieve.name" .)) "") }}
{{- end }}

{{/* A Secret's entry as the cluster has it, or else a new random one. It takes (list $ SECRET ENTRY). */}}
{{- define "labelsieve.keptOrRandom" -}}
{{ lookup "v1" "Secret" (first .).Release.Namespace (index . 1) | dig "data" (last .) (randAlphaNum 40 | b64enc) | quote }}
{{- end }}
