apiVersion: v1
kind: Pod
metadata:
  name: {{ include "labelsieve.name" . }}-test
  labels: {{- include "labelsieve.labels" (list . "test") | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "labelsieve.pod" (list . 10001) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "labelsieve.image" . | nindent 6 }}
      command:
        - python
        - -c
        - |
          import os
          from labelsieve_client import Client

          labels = [3 * size + size % 4 for size in range(40)]
          labels[25] *= 10
          if not os.path.exists(os.environ.get("LABELSIEVE_CA_FILE", "")):
              os.environ.pop("LABELSIEVE_CA_FILE", None)
          keep = Client(os.environ["TARGET"], timeout=120).filter_regression(range(40), labels).keep
          assert (~keep).nonzero()[0].tolist() == [25], keep
          print("The one wrong label was found.")
      env:
        - name: TARGET
          value: {{ ternary "https://" "" .Values.tls.enabled }}{{ include "labelsieve.name" . }}-headless.{{ .Release.Namespace }}.svc:50051
        {{- if .Values.auth.enabled }}
        - name: LABELSIEVE_API_KEY
          valueFrom:
            secretKeyRef:
              name: {{ include "labelsieve.keySecret" . }}
              key: api-key
        {{- end }}
        {{- if .Values.tls.enabled }}
        - name: LABELSIEVE_CA_FILE
          value: /run/tls/ca.crt
      volumeMounts:
        - {name: tls, mountPath: /run/tls, readOnly: true}
        {{- end }}
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {cpu: 1, memory: 256Mi}
      {{- include "labelsieve.restricted" . | nindent 6 }}
  {{- if .Values.tls.enabled }}
  volumes:
    # A certificate from a public authority comes with no ca.crt.
    - name: tls
      secret:
        secretName: {{ include "labelsieve.tlsSecret" . }}
        items: [{key: ca.crt, path: ca.crt}]
        optional: true
  {{- end }}
  {{- toYaml (pick .Values "nodeSelector" "tolerations") | nindent 2 }}
