{{- if and .Values.networkPolicy.enabled (include "labelsieve.hasOwnRedis" .) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "labelsieve.name" . }}-redis
  labels: {{- include "labelsieve.labels" (list . "redis") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "labelsieve.selector" (list . "redis") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 6379}]
      from:
        - podSelector:
            matchLabels: {{- include "labelsieve.selector" (list . "service") | nindent 14 }}
{{- end }}
