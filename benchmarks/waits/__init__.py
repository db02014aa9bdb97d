"""What a person waits for. Run: python -m benchmarks.waits --help"""
