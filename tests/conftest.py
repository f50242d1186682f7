from hypothesis import HealthCheck, settings

from tracker.cores import available_cores, limit_threads

limit_threads(available_cores())
# A loaded machine must fail no property, so nothing that goes by the clock is checked.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    max_examples=50,
    database=None,
)
settings.load_profile("seeded")
