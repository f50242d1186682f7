"""The ONNX network: where is this template, what does this crop look like, and what is here?"""
