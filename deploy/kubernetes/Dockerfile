# From the top of the clone: docker build -f deploy/kubernetes/Dockerfile -t IMAGE .

# lectures/ holds the solutions, so it is copied to neither stage.
FROM python:3.12-slim-bookworm AS wheel
COPY pyproject.toml constraints.txt README.md LICENSE /clone/
COPY statkit /clone/statkit
COPY notebooks /clone/notebooks
RUN pip install --no-cache-dir -c /clone/constraints.txt hatchling \
    && pip wheel --no-cache-dir --no-deps --no-build-isolation --wheel-dir /wheel /clone \
    && grep -v '^jupyterhub==' /clone/constraints.txt > /wheel/constraints.txt

FROM python:3.12-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git libseccomp2 socat tini \
    && rm -rf /var/lib/apt/lists/*

# The same layout as on one machine, so that the same settings apply.
ENV HUB=/srv/statkit-hub
ENV PATH=$HUB/env/bin:$PATH LANG=C.UTF-8 HOME=/home/jovyan
COPY --from=wheel /wheel /wheel
COPY deploy/unwanted.txt /wheel/
# JupyterHub must be that of the chart, 4.4.0, so it is neither the lock's nor the [hub] extra's.
RUN python -m venv $HUB/env \
    && pip install --no-cache-dir -c /wheel/constraints.txt "$(echo /wheel/*.whl)[teach]" \
        "jupyterhub==5.5.*" nbgitpuller==1.3.0 pyseccomp==0.1.2 \
    && pip uninstall --yes -r /wheel/unwanted.txt
COPY deploy/jupyter/everyone $HUB/env/etc/jupyter
COPY deploy/jupyter/teacher $HUB/teacher
COPY deploy/start-server deploy/kubernetes/serve-grader deploy/kubernetes/offline.py $HUB/

# nbgrader names a student after their hub login only if the account is called jovyan.
# The grader's container takes one submission at a time.
RUN printf '%s\n' "c.CheckedCollect.folder_per_student = True" "c.RunApart.workers = 1" \
        >> $HUB/env/etc/jupyter/nbgrader_config.py \
    && useradd --uid 1000 --create-home jovyan \
    && useradd --uid 1001 --home-dir /home/jovyan teacher \
    && useradd --uid 1002 --home-dir /tmp grader \
    && install -d -o jovyan $HUB/exchange \
    && chmod 755 $HUB/start-server $HUB/serve-grader $HUB/offline.py \
    && chmod -R go=rX $HUB/env/etc $HUB/teacher

USER 1000
WORKDIR /home/jovyan
ENTRYPOINT ["tini", "--"]
CMD ["/srv/statkit-hub/start-server"]
