apiVersion: v1
kind: Service
metadata:
  name: {{ include "labelsieve.name" . }}
  labels: {{- include "labelsieve.labels" (list . "service") | nindent 4 }}
spec:
  selector: {{- include "labelsieve.selector" (list . "service") | nindent 4 }}
  ports:
    - name: http
      port: 8000
      targetPort: http
      appProtocol: {{ ternary "https" "http" .Values.tls.enabled }}
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: {{ ternary "tls" "kubernetes.io/h2c" .Values.tls.enabled }}
