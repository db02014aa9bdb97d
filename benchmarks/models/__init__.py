"""Every model beside its peers. Run: python -m benchmarks.models --help"""
