"""The Helm chart, and its containers run as a kubelet would run them, but as processes on this machine."""

import base64
import json
import re
import subprocess

import yaml

from tests.support.programs import ROOT, program

CHART = ROOT / "helm" / "labelsieve"
VALUES = {
    "defaults": {},
    "everything": {
        **{part: {"enabled": True} for part in ("tls", "models", "serviceMonitor")},
        "training": {
            "enabled": True,
            "env": [{"name": "CUDA_MODULE_LOADING", "value": "EAGER"}],
            "runtimeClassName": "nvidia",
        },
        "gateway": {"enabled": True, "namespace": "edge", "host": "sieve.example", "grpcHost": "grpc.example"},
        "ingress": {"enabled": True, "host": "sieve.example", "grpcHost": "grpc.example", "tlsSecret": "public"},
        "networkPolicy": {"namespaces": ["pipelines", "*"]},
        "settings": {"max-rows": 2_000_000, "log-level": "warning", "max-queue": 0},
        "imagePullSecrets": [{"name": "pull"}],
        "podAnnotations": {"team": "data"},
        "nodeSelector": {"pool": "cpu"},
    },
    "outside": {
        "auth": {"existingSecret": "keys"},
        "redis": {"url": "redis://:pass:99@cache.example:6380/1"},
        "models": {"existingClaim": "trained"},
        "ingress": {"enabled": True},
    },
    "bare": {
        **{part: {"enabled": False} for part in ("auth", "redis", "autoscaling", "disruptionBudget", "networkPolicy")},
        "replicaCount": 1,
    },
}


def helm(*arguments, values, **options):
    command = [program("helm"), *arguments, CHART, "--values", "-"]
    return subprocess.run(command, input=json.dumps(values), capture_output=True, text=True, **options)


def rendered(values, release="sieve"):
    run = helm("template", release, values=values)
    assert run.returncode == 0, run.stderr
    return [resource for resource in yaml.safe_load_all(run.stdout) if resource]


def find(resources, kind, component):
    labelled = (one for one in resources if one["metadata"]["labels"]["app.kubernetes.io/component"] == component)
    return next((one for one in labelled if one["kind"] == kind), None)


def pod_of(resource):
    return resource["spec"].get("template", resource)["spec"]


def secrets_in(resources):
    return {
        secret["metadata"]["name"]: {key: base64.b64decode(value) for key, value in secret["data"].items()}
        for secret in resources
        if secret["kind"] == "Secret"
    }


def as_process(resource, secrets, root):
    """The container's command and environment, with its volumes made under `root`."""
    pod = pod_of(resource)
    [container], volumes = pod["containers"], {volume["name"]: volume for volume in pod.get("volumes", [])}
    mounts = container.get("volumeMounts", [])
    for mount in mounts:
        (folder := root / mount["mountPath"].lstrip("/")).mkdir(parents=True, exist_ok=True)
        if secret := volumes[mount["name"]].get("secret"):
            for key in [item["key"] for item in secret.get("items", [])] or secrets[secret["secretName"]]:
                (folder / key).write_bytes(secrets[secret["secretName"]][key])

    def placed(text):
        return f"{root}{text}" if any(text.startswith(mount["mountPath"]) for mount in mounts) else text

    def value_of(variable):
        reference = variable.get("valueFrom", {}).get("secretKeyRef")
        return secrets[reference["name"]][reference["key"]].decode() if reference else placed(variable["value"])

    env = {variable["name"]: value_of(variable) for variable in container.get("env", [])}
    words = [*container["command"], *container.get("args", [])]
    return [placed(re.sub(r"\$\((\w+)\)", lambda name: env[name[1]], word)) for word in words], env
