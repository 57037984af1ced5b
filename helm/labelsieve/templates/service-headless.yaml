# A gRPC connection sticks to one pod. This name gives every pod's address, for the client to spread its calls over.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "labelsieve.name" . }}-headless
  labels: {{- include "labelsieve.labels" (list . "headless") | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "labelsieve.selector" (list . "service") | nindent 4 }}
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
