version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  # ProgressService takes LabelSieveService's requests, and its calls share one Update.
  except:
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
breaking:
  use:
    - FILE
  # The released proto had none, so Go's generator needed an M flag, and that still wins.
  except:
    - FILE_SAME_GO_PACKAGE
