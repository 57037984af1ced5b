# Build the image from the project's Dockerfile, and push it where the cluster can pull it.
image:
  repository: labelsieve
  tag: "" # by default, the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Used when autoscaling is off.
replicaCount: 2
autoscaling:
  enabled: true
  minReplicas: 2
  maxReplicas: 10
  targetCPUUtilizationPercentage: 70
disruptionBudget:
  enabled: true
  maxUnavailable: 1

# Workers follow the CPU limit, and the service keeps within four fifths of the memory limit.
# 4Gi takes a million rows of 20 columns.
resources:
  requests:
    cpu: 1
    memory: 2Gi
  limits:
    cpu: 2
    memory: 4Gi

# The largest request, and the longest that one may take. The Ingress, the HTTPRoute and a stopping pod follow these.
# The cluster autoscaler waits only 600 s for a pod, so above 570 the pods are marked as not safe for it to evict.
maxRequestMb: 512
maxRequestSeconds: 570
# Other options of `labelsieve serve`, such as {max-queue: 64, max-rows: 2000000}.
settings: {}

auth:
  # false lets in whoever can reach the pods.
  enabled: true
  # A Secret whose entry `api-key` holds the keys, one a line. Without it, a key is made once and kept.
  existingSecret: ""
tls:
  enabled: false
  # A kubernetes.io/tls Secret, by default RELEASE-labelsieve-tls. It must name both Services.
  existingSecret: ""

redis:
  # The chart's own Redis. It is left out when url or existingSecret is set.
  enabled: true
  image: redis:7.4-alpine
  maxMemoryMb: 1024
  # An outside Redis: its URL, or a Secret whose entry `redis-url` holds it.
  url: ""
  existingSecret: ""
  # With existingSecret, the port that the network policy opens.
  port: 6379

# The volume of .onnx files, which every replica reads. An existing claim, or training, turns it on too.
models:
  enabled: false
  existingClaim: ""
  storageClass: ""
  accessMode: ReadWriteMany
  size: 5Gi

# A Job that trains ResNet20 and writes MODEL.onnx to the model volume. A change here starts a new one.
training:
  enabled: false
  image:
    repository: labelsieve-training
    tag: ""
  dataClaim: training-data
  # The image folder or CSV, within that volume.
  dataPath: "."
  model: resnet20
  # More arguments of `labelsieve train`, such as [--no-flips].
  args: []
  # The container's variables, such as [{name: CUDA_MODULE_LOADING, value: EAGER}].
  env: []
  # For clusters whose default runtime has no GPUs, such as k3s: nvidia.
  runtimeClassName: ""
  # With a GPU among the limits, the Job fails unless CUDA works.
  resources:
    requests:
      cpu: 2
      memory: 4Gi
    limits:
      memory: 16Gi
      nvidia.com/gpu: 1
  nodeSelector: {}
  tolerations:
    - key: nvidia.com/gpu
      operator: Exists
      effect: NoSchedule

networkPolicy:
  enabled: true
  # Pods of this namespace may call the service, and so may those of these. "*" is every namespace.
  namespaces: []

ingress:
  enabled: false
  className: nginx
  # The network policy lets this namespace in.
  controllerNamespace: ingress-nginx
  host: ""
  # Adds an Ingress for gRPC, which ingress-nginx serves only with tlsSecret.
  grpcHost: ""
  tlsSecret: ""
  # Size and time limits are set for ingress-nginx. For another controller, set its own here.
  annotations: {}

# Gateway API routes, beside the Ingress or in its place.
gateway:
  enabled: false
  # An existing Gateway that takes routes from this namespace. The network policy lets its namespace in.
  name: gateway
  namespace: gateway
  # One of its listeners; by default, all that fit.
  sectionName: ""
  # The names for REST and for gRPC. Each that is set gets a route.
  host: ""
  grpcHost: ""

serviceMonitor:
  enabled: false
  # The network policy lets this namespace in.
  prometheusNamespace: monitoring
  interval: 30s
  labels: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
