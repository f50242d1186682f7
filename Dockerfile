FROM python:3.11-slim

# Pillow needs FriBiDi to join emoji and to shape joined scripts.
RUN apt-get update && apt-get install -y --no-install-recommends libfribidi0 && rm -rf /var/lib/apt/lists/*

# Spaces run a container as user 1000.
RUN useradd --create-home --uid 1000 followspot && install -d -o followspot /app /data
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt

COPY --chown=followspot . .
USER followspot
# Compile the kernels now, so that the container starts quickly.
RUN python -c "from webapp.tasks.finding import prepare_every_method; prepare_every_method()"

ENV FOLLOWSPOT_DATA=/data
VOLUME /data
EXPOSE 7860
CMD ["python", "app.py", "--host", "0.0.0.0", "--port", "7860"]
