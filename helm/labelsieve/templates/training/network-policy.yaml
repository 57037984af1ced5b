{{- if and .Values.networkPolicy.enabled .Values.training.enabled }}
# Training needs no network.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "labelsieve.name" . }}-training
  labels: {{- include "labelsieve.labels" (list . "training") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "labelsieve.selector" (list . "training") | nindent 6 }}
  policyTypes: [Ingress, Egress]
{{- end }}
