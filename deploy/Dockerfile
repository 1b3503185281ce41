FROM python:3.13-slim
# Fonts for column names in scripts that matplotlib's own font lacks, and for emoji.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk fonts-symbola \
    && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml constraints.txt README.md deploy/start.sh /src/
COPY bot /src/bot
COPY engine /src/engine
COPY migrations /src/migrations
RUN pip install --no-cache-dir -c /src/constraints.txt /src \
    && useradd --create-home logitbot && install -d -o logitbot /data
USER logitbot
WORKDIR /data
VOLUME /data
CMD ["sh", "/src/start.sh"]
