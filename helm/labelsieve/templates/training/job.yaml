{{- define "labelsieve.trainingPod" -}}
{{- $training := .Values.training }}
{{- $device := "auto" }}
{{- range $resource, $amount := $training.resources.limits }}
{{- if and (regexMatch "^nvidia.com/|/gpu$" $resource) (int $amount) }}{{ $device = "cuda" }}{{ end }}
{{- end }}
metadata:
  labels: {{- include "labelsieve.selector" (list . "training") | nindent 4 }}
spec:
  {{- include "labelsieve.pod" (list . 10001) | nindent 2 }}
  # A new pod resumes from the checkpoint on the model volume.
  restartPolicy: Never
  {{- with $training.runtimeClassName }}
  runtimeClassName: {{ quote . }}
  {{- end }}
  containers:
    - name: training
      image: "{{ $training.image.repository }}:{{ $training.image.tag | default .Chart.AppVersion }}"
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      command: [labelsieve, train]
      args:
        - {{ printf "/data/%s" $training.dataPath | clean | quote }}
        - --output
        - /models/{{ $training.model }}.onnx
        - --device
        - {{ $device }}
        {{- range $training.args }}
        - {{ quote . }}
        {{- end }}
      {{- with $training.env }}
      env: {{- toYaml . | nindent 8 }}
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
  podFailurePolicy:
    rules:
      # An eviction is not one of the three tries.
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # Unusable data or CUDA would fail again.
      - action: FailJob
        onExitCodes: {operator: In, values: [2]}
  template: {{- $pod | nindent 4 }}
{{- end }}
