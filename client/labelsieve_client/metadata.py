"""The gRPC names and metadata that the client and the service agree on."""

from labelsieve_client.v1 import labelsieve_pb2 as pb

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["LabelSieveService"].full_name
PROGRESS_SERVICE_NAME = pb.DESCRIPTOR.services_by_name["ProgressService"].full_name
# The request's size in bytes. With it the service can refuse a call before the message is sent.
SIZE = "labelsieve-size"
# On a refusal: the service is only busy, and may be tried again after this many seconds.
RETRY_AFTER = "retry-after"
