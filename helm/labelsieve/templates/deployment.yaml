{{- $name := include "labelsieve.name" . }}
{{- $scheme := ternary "HTTPS" "HTTP" .Values.tls.enabled }}
{{- $models := include "labelsieve.modelClaim" . }}
{{- /* Time for preStop, and for the last answers to be read. */}}
{{- $grace := add .Values.maxRequestSeconds 30 }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "labelsieve.labels" (list . "service") | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels: {{- include "labelsieve.selector" (list . "service") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "labelsieve.labels" (list . "service") | nindent 8 }}
      annotations:
        {{- /* A new URL must restart the pods. Its password stays out of the hash. */}}
        checksum/redis-url: {{ regexReplaceAll "//.*@" .Values.redis.url "//" | sha256sum | quote }}
        {{- $eviction := dict "cluster-autoscaler.kubernetes.io/safe-to-evict" (le $grace 600 | toString) }}
        {{- mergeOverwrite $eviction .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "labelsieve.pod" (list . 10001) | nindent 6 }}
      terminationGracePeriodSeconds: {{ $grace }}
      containers:
        - name: labelsieve
          {{- include "labelsieve.image" . | nindent 10 }}
          command: [labelsieve, serve]
          env:
            - name: LABELSIEVE_HOST
              value: 0.0.0.0
            - name: LABELSIEVE_MAX_REQUEST_MB
              value: {{ .Values.maxRequestMb | int64 | quote }}
            {{- range $option, $value := .Values.settings }}
            - name: LABELSIEVE_{{ $option | upper | replace "-" "_" }}
              value: {{ kindIs "string" $value | ternary $value (int64 $value) | quote }}
            {{- end }}
            {{- if .Values.auth.enabled }}
            - name: LABELSIEVE_API_KEY_FILE
              value: /run/keys/api-key
            {{- else }}
            - name: LABELSIEVE_ALLOW_UNAUTHENTICATED
              value: "true"
            {{- end }}
            {{- if .Values.tls.enabled }}
            - name: LABELSIEVE_TLS_CERT
              value: /run/tls/tls.crt
            - name: LABELSIEVE_TLS_KEY
              value: /run/tls/tls.key
            {{- end }}
            {{- if $models }}
            - name: LABELSIEVE_MODEL_DIR
              value: /models
            {{- end }}
            {{- if include "labelsieve.hasOwnRedis" . }}
            - name: LABELSIEVE_REDIS_URL
              value: redis://{{ $name }}-redis:6379/0
            - name: LABELSIEVE_REDIS_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: {{ $name }}-redis
                  key: redis-password
            {{- else if include "labelsieve.redisUrlSecret" . }}
            - name: LABELSIEVE_REDIS_URL
              valueFrom:
                secretKeyRef:
                  name: {{ include "labelsieve.redisUrlSecret" . }}
                  key: redis-url
            {{- end }}
          ports:
            - name: http
              containerPort: 8000
            - name: grpc
              containerPort: 50051
          # All three go over HTTP, because Kubernetes cannot probe gRPC through TLS.
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Requests still arrive until every node has taken the pod out of the Service.
            preStop:
              exec:
                command: [sleep, "5"]
          resources: {{- toYaml .Values.resources | nindent 12 }}
          {{- include "labelsieve.restricted" . | nindent 10 }}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            {{- if .Values.auth.enabled }}
            - {name: keys, mountPath: /run/keys, readOnly: true}
            {{- end }}
            {{- if .Values.tls.enabled }}
            - {name: tls, mountPath: /run/tls, readOnly: true}
            {{- end }}
            {{- if $models }}
            - {name: models, mountPath: /models, readOnly: true}
            {{- end }}
      volumes:
        # Only for writing an Excel download.
        - name: scratch
          emptyDir: {}
        {{- if .Values.auth.enabled }}
        - name: keys
          secret:
            secretName: {{ include "labelsieve.keySecret" . }}
            items: [{key: api-key, path: api-key}]
        {{- end }}
        {{- if .Values.tls.enabled }}
        - name: tls
          secret:
            secretName: {{ include "labelsieve.tlsSecret" . }}
        {{- end }}
        {{- if $models }}
        - name: models
          persistentVolumeClaim:
            claimName: {{ $models }}
        {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "labelsieve.selector" (list . "service") | nindent 14 }}
      {{- with pick .Values "nodeSelector" "tolerations" "affinity" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
