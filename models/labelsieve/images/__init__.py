"""Reading images and scoring them with an ONNX model. Nothing here needs torch."""
