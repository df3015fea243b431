FROM python:3.15-slim

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

# New volumes take their owner from these folders.
RUN useradd --create-home humorlab && install -d -o humorlab -m 700 /data/home /data/files
USER humorlab
WORKDIR /data/home
ENV HUMORLAB_HOME=/data/home HUMORLAB_FILES=/data/files
CMD ["humorlab", "serve", "--host", "0.0.0.0"]
