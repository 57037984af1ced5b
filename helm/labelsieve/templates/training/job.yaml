{{- define "labelsieve.trainingPod" -}}
{{- $training := .Values.training }}
metadata:
  labels: {{- include "labelsieve.selector" (list . "training") | nindent 4 }}
spec:
  {{- include "labelsieve.pod" (list . 10001) | nindent 2 }}
  # A new pod resumes from the checkpoint on the model volume.
  restartPolicy: Never
  containers:
    - name: training
      image: "{{ $training.image.repository }}:{{ $training.image.tag | default .Chart.AppVersion }}"
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      command: [labelsieve, train]
      args:
        - {{ printf "/data/%s" $training.dataPath | clean | quote }}
        - --output
        - /models/{{ $training.model }}.onnx
        {{- range $training.args }}
        - {{ quote . }}
        {{- end }}
      resources: {{- toYaml $training.resources | nindent 8 }}
      {{- include "labelsieve.restricted" . | nindent 6 }}
      volumeMounts:
        - {name: data, mountPath: /data, readOnly: true}
        - {name: models, mountPath: /models}
        - {name: scratch, mountPath: /tmp}
  volumes:
    - name: data
      persistentVolumeClaim:
        claimName: {{ $training.dataClaim | quote }}
        readOnly: true
    - name: models
      persistentVolumeClaim:
        claimName: {{ include "labelsieve.modelClaim" . }}
    - name: scratch
      emptyDir: {}
  {{- toYaml (pick $training "nodeSelector" "tolerations") | nindent 2 }}
{{- end }}

{{- if .Values.training.enabled }}
{{- $pod := include "labelsieve.trainingPod" . | trim }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job's pod cannot be changed, so another pod makes another Job.
  name: {{ include "labelsieve.name" . }}-train-{{ $pod | fromYaml | toJson | sha256sum | trunc 8 }}
  labels: {{- include "labelsieve.labels" (list . "training") | nindent 4 }}
spec:
  backoffLimit: 3
  template: {{- $pod | nindent 4 }}
{{- end }}
