FROM python:3.13-slim
COPY pyproject.toml constraints.txt README.md /src/
COPY bot /src/bot
COPY engine /src/engine
COPY migrations /src/migrations
RUN pip install --no-cache-dir -c /src/constraints.txt /src \
    && useradd --create-home logitbot && install -d -o logitbot /data
USER logitbot
WORKDIR /data
VOLUME /data
CMD ["logitbot", "run"]
