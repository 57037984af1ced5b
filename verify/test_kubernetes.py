"""The chart against a real kube-apiserver and etcd. There is no node, so pods are admitted and never run."""

import json
import ssl
import subprocess
from contextlib import ExitStack, closing

import httpx
import pytest
import trustme

from tests.support.chart import VALUES, find, helm, rendered
from tests.support.programs import free_port, is_listening, program, wait_until

CUSTOM_KINDS = {
    "ServiceMonitor": "monitoring.coreos.com",
    "HTTPRoute": "gateway.networking.k8s.io",
    "GRPCRoute": "gateway.networking.k8s.io",
}


def define(cluster, kind, group):
    """Enough for the API server to know the kind. Its fields are not checked."""
    plural, schema = f"{kind.lower()}s", {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    definition = {
        "metadata": {"name": f"{plural}.{group}", "annotations": {"api-approved.kubernetes.io": "unapproved"}},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"plural": plural, "kind": kind},
            "versions": [version],
        },
    }
    cluster.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json=definition).raise_for_status()
    wait_until(lambda: cluster.get(f"/apis/{group}/v1/{plural}").is_success)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("cluster"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    (folder / "tokens").write_text("token,admin,admin,system:masters\n")
    etcd, peers, api = (f"http://127.0.0.1:{free_port()}" for _ in range(3))
    api = api.replace("http", "https")
    configuration = {
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "clusters": [{"name": "test", "cluster": {"server": api, "certificate-authority": "ca.pem"}}],
        "users": [{"name": "admin", "user": {"token": "token"}}],
    }
    (folder / "config").write_text(json.dumps(configuration))
    commands = {
        "etcd": f"--listen-client-urls={etcd} --advertise-client-urls={etcd} --listen-peer-urls={peers}",
        "kube-apiserver": f"--etcd-servers={etcd} --bind-address=127.0.0.1 --secure-port={httpx.URL(api).port} "
        "--advertise-address=127.0.0.1 --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24 "
        "--tls-cert-file=server.pem --tls-private-key-file=server.pem --token-auth-file=tokens "
        "--service-account-key-file=server.pem --service-account-signing-key-file=server.pem "
        "--service-account-issuer=test --authorization-mode=RBAC",
    }
    trust = ssl.create_default_context(cafile=folder / "ca.pem")
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        for name, options in commands.items():
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            process = subprocess.Popen([program(name), *options.split()], cwd=folder, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
        patch.setenv("KUBECONFIG", str(folder / "config"))
        client = httpx.Client(base_url=api, verify=trust, headers={"Authorization": "Bearer token"}, trust_env=False)
        wait_until(lambda: is_listening(httpx.URL(api).port) and client.get("/readyz").is_success, 120)
        for kind, group in CUSTOM_KINDS.items():
            define(client, kind, group)
        runtime = {"metadata": {"name": "nvidia"}, "handler": "nvidia"}
        client.post("/apis/node.k8s.io/v1/runtimeclasses", json=runtime).raise_for_status()
        yield stack.enter_context(closing(client))


def restricted_namespace(cluster, name):
    labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
    cluster.post("/api/v1/namespaces", json={"metadata": {"name": name, "labels": labels}}).raise_for_status()
    cluster.post(
        f"/api/v1/namespaces/{name}/serviceaccounts", json={"metadata": {"name": "default"}}
    ).raise_for_status()


def install(namespace, values):
    run = helm("upgrade", "--install", "--namespace", namespace, "sieve", values=values)
    assert run.returncode == 0 and "warning" not in run.stderr.lower(), run.stderr


@pytest.mark.parametrize("name", VALUES)
def test_the_chart_installs_and_each_of_its_pods_is_admitted(cluster, name):
    restricted_namespace(cluster, name)
    install(name, VALUES[name])

    # The standard is enforced on pods alone, so these are made as their controllers would make them.
    workloads = [
        item
        for group, kind in (("apps", "deployments"), ("batch", "jobs"))
        for item in cluster.get(f"/apis/{group}/v1/namespaces/{name}/{kind}").json()["items"]
    ]
    pods = [
        {"metadata": {"name": one["metadata"]["name"]}, "spec": one["spec"]["template"]["spec"]} for one in workloads
    ]
    pods.append(find(rendered(VALUES[name]), "Pod", "test"))
    assert len(pods) == {"defaults": 3, "everything": 4}.get(name, 2)
    for pod in pods:
        answer = cluster.post(f"/api/v1/namespaces/{name}/pods?fieldValidation=Strict", json=pod)
        assert answer.status_code == 201, answer.text

    del pods[0]["spec"]["securityContext"]
    assert "violates PodSecurity" in cluster.post(f"/api/v1/namespaces/{name}/pods", json=pods[0]).text


def test_the_key_and_the_redis_password_survive_upgrades(cluster):
    def secrets():
        listed = cluster.get("/api/v1/namespaces/upgrades/secrets?labelSelector=app.kubernetes.io/name").json()
        return {key: value for secret in listed["items"] for key, value in secret["data"].items()}

    restricted_namespace(cluster, "upgrades")
    install("upgrades", {})
    assert set(first := secrets()) == {"api-key", "redis-password"}
    install("upgrades", VALUES["everything"])
    assert secrets() == first

    rotated = {"api-key": "bmV3"}
    merge = {"Content-Type": "application/merge-patch+json"}
    cluster.patch("/api/v1/namespaces/upgrades/secrets/sieve-labelsieve", json={"data": rotated}, headers=merge)
    install("upgrades", VALUES["everything"] | {"training": {"enabled": True, "model": "other"}, "image": {"tag": "2"}})
    assert secrets() == first | rotated
