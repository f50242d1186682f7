from hypothesis import settings

from tracker.cores import available_cores, limit_threads

limit_threads(available_cores())
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
