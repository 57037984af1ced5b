"""From images to embeddings or class probabilities, by an ONNX model. Nothing here needs torch."""
