{{- if include "labelsieve.hasOwnRedis" . }}
{{- $name := printf "%s-redis" (include "labelsieve.name" .) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "labelsieve.labels" (list . "redis") | nindent 4 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- include "labelsieve.selector" (list . "redis") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "labelsieve.selector" (list . "redis") | nindent 8 }}
    spec:
      {{- include "labelsieve.pod" (list . 999) | nindent 6 }}
      containers:
        - name: redis
          image: {{ .Values.redis.image | quote }}
          command:
            - redis-server
            - --requirepass
            - $(REDISCLI_AUTH)
            - --maxmemory
            - {{ int64 .Values.redis.maxMemoryMb }}mb
            - --maxmemory-policy
            - allkeys-lru
            # It is a cache, so nothing is saved.
            - --save
            - ""
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef:
                  name: {{ $name }}
                  key: redis-password
          ports:
            - name: redis
              containerPort: 6379
          readinessProbe:
            exec:
              command: [sh, -c, redis-cli ping | grep -q PONG]
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            exec:
              command: [sh, -c, redis-cli ping | grep -q PONG]
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests:
              cpu: 100m
              memory: {{ int64 .Values.redis.maxMemoryMb }}Mi
            limits:
              # Fragmentation, and the buffers of entries on their way in and out, come on top of maxmemory.
              memory: {{ add (div (mul .Values.redis.maxMemoryMb 3) 2) 384 }}Mi
          {{- include "labelsieve.restricted" . | nindent 10 }}
      {{- toYaml (pick .Values "nodeSelector" "tolerations") | nindent 6 }}
{{- end }}
