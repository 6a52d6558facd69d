FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir -c /source/requirements/run.txt /source \
    && useradd --system issuecrawler \
    && install -d -o issuecrawler -m 700 /data
USER issuecrawler
ENV ISSUECRAWLER_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["issuecrawler"]
CMD ["serve", "--host", "0.0.0.0"]
