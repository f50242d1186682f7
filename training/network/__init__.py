"""The network: its PyTorch definition, its training and its export to ONNX."""
