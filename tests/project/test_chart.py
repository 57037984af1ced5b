import dataclasses
import json
import os
import ssl
import subprocess
import sys

import pytest
import trustme

from labelsieve import ImageModel
from labelsieve_service.settings import Settings
from tests.support import samples
from tests.support.chart import CHART, VALUES, as_process, find, helm, pod_of, rendered, secrets_in
from tests.support.programs import LABELSIEVE, Redis, Service, run_labelsieve


@pytest.mark.parametrize("name", VALUES)
def test_every_container_is_confined_and_every_long_running_one_is_probed(name):
    assert helm("lint", "--strict", values=VALUES[name]).returncode == 0
    resources = rendered(VALUES[name], release="a" * 53)
    assert all(len(resource["metadata"]["name"]) <= 63 for resource in resources)
    for resource in (one for one in resources if one["kind"] in ("Deployment", "Job", "Pod")):
        pod = pod_of(resource)
        [container] = pod["containers"]
        assert container["securityContext"]["readOnlyRootFilesystem"] and container["resources"]["limits"]["memory"]
        assert pod["securityContext"]["runAsUser"] > 0 and not pod["enableServiceLinks"]
        assert "readinessProbe" in container or resource["kind"] != "Deployment"


@pytest.mark.parametrize(
    "values",
    [{"replicas": 3}, {"settings": {"max-row": 1}}, {"training": {"model": "../up"}}, {"resources": {"limits": None}}],
)
def test_a_mistyped_or_unsafe_value_is_refused(values):
    assert "schema" in helm("template", values=values).stderr


def test_the_schema_knows_only_options_that_the_service_has():
    offered = json.loads((CHART / "values.schema.json").read_text())["properties"]["settings"]["properties"]
    assert set(offered) <= {field.name.replace("_", "-") for field in dataclasses.fields(Settings)}


def test_an_outside_redis_replaces_the_charts_own_and_its_password_stays_in_a_secret():
    resources = rendered(VALUES["outside"])
    assert find(resources, "Deployment", "redis") is None
    assert "pass:99" not in json.dumps(resources)
    assert find(resources, "NetworkPolicy", "service")["spec"]["egress"][1] == {"ports": [{"port": 6380}]}


@pytest.mark.parametrize(("values", "seconds"), [({}, 570), ({"maxRequestSeconds": 2000}, 2000)])
def test_the_limits_of_the_ingress_the_route_and_the_pods_agree(values, seconds):
    resources = rendered(VALUES["everything"] | values | {"maxRequestMb": 900})
    ingress, pod = find(resources, "Ingress", "service"), find(resources, "Deployment", "service")["spec"]["template"]
    limits = {name.partition("/")[2]: value for name, value in ingress["metadata"]["annotations"].items()}
    assert (limits["proxy-body-size"], limits["proxy-read-timeout"]) == ("900m", str(seconds))
    assert find(resources, "HTTPRoute", "service")["spec"]["rules"][0]["timeouts"] == {"request": f"{seconds}s"}
    grace = pod["spec"]["terminationGracePeriodSeconds"]
    may_be_evicted = pod["metadata"]["annotations"]["cluster-autoscaler.kubernetes.io/safe-to-evict"] == "true"
    assert grace > seconds + 5 and may_be_evicted == (grace <= 600) == (not values)


def test_each_route_leads_from_the_gateway_to_its_port_through_the_network_policy():
    resources = rendered(VALUES["everything"])
    ports = {port["name"]: port["port"] for port in find(resources, "Service", "service")["spec"]["ports"]}
    for kind, port in (("HTTPRoute", "http"), ("GRPCRoute", "grpc")):
        route = find(resources, kind, "service")["spec"]
        assert route["parentRefs"] == [{"name": "gateway", "namespace": "edge"}]
        assert route["rules"][0]["backendRefs"] == [{"name": "sieve-labelsieve", "port": ports[port]}]
    policy = find(resources, "NetworkPolicy", "service")["spec"]
    assert (
        '"edge"' in json.dumps(policy["ingress"]) and {"port": 5353, "protocol": "UDP"} in policy["egress"][0]["ports"]
    )
    assert "must differ" in helm("template", values={"gateway": {"enabled": True}}).stderr


@pytest.mark.parametrize("name", ["defaults", "everything"])
def test_the_rendered_containers_start_pass_their_probes_and_pass_helm_test(name, tmp_path):
    resources, authority = rendered(VALUES[name]), trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    tls = {
        "tls.crt": certificate.cert_chain_pems[0],
        "tls.key": certificate.private_key_pem,
        "ca.crt": authority.cert_pem,
    }
    secrets = secrets_in(resources) | {"sieve-labelsieve-tls": {key: pem.bytes() for key, pem in tls.items()}}
    cache, deployment = find(resources, "Deployment", "redis"), find(resources, "Deployment", "service")
    authority.configure_trust(trust := ssl.create_default_context())

    redis_command, redis_env = as_process(cache, secrets, tmp_path)
    command, env = as_process(deployment, secrets, tmp_path)
    assert (redis_command[0], command) == ("redis-server", ["labelsieve", "serve"])
    with Redis(None, *redis_command[1:]) as redis:
        probe = pod_of(cache)["containers"][0]["readinessProbe"]["exec"]["command"]
        probe[-1] = probe[-1].replace("redis-cli", f"redis-cli -p {redis.port}")
        assert [subprocess.run(probe, env=os.environ | given).returncode for given in (redis_env, {})] == [0, 1]

        # Only the addresses differ from a cluster's.
        env["LABELSIEVE_REDIS_URL"] = env["LABELSIEVE_REDIS_URL"].replace(
            "sieve-labelsieve-redis:6379", f"127.0.0.1:{redis.port}"
        )
        with Service(env=env, verify=trust) as service:
            for kind in ("startupProbe", "readinessProbe", "livenessProbe"):
                probe = pod_of(deployment)["containers"][0][kind]["httpGet"]
                assert service.url.startswith(f"{probe['scheme'].lower()}://")
                assert service.http.get(probe["path"]).status_code == 200
            assert service.http.get("/v1/models").status_code == 401

            test, test_env = as_process(find(resources, "Pod", "test"), secrets, tmp_path / "test")
            test_env["TARGET"] = test_env["TARGET"].replace(
                "sieve-labelsieve-headless.default.svc:50051", service.target
            )
            for _ in range(2):
                subprocess.run([sys.executable, *test[1:]], env=os.environ | test_env, check=True)
            assert service.metric("cache_hits_total") == 1


def test_a_job_that_holds_a_gpu_fails_for_good_if_cuda_does_not_work(tmp_path):
    job = find(rendered(VALUES["everything"]), "Job", "training")
    command, env = as_process(job, {}, tmp_path)
    samples.write_image_folder(tmp_path / "data", *samples.pictures(20)[:2])
    run = run_labelsieve(*command[1:], env=os.environ | env | {"CUDA_VISIBLE_DEVICES": ""})

    evicted, failed = job["spec"]["podFailurePolicy"]["rules"]
    assert "CUDA is not usable" in run.stderr and run.returncode in failed["onExitCodes"]["values"]
    assert (evicted["action"], failed["action"], pod_of(job)["runtimeClassName"]) == ("Ignore", "FailJob", "nvidia")
    assert env == {"CUDA_MODULE_LOADING": "EAGER"}


def test_the_training_jobs_command_writes_to_the_model_volume(tmp_path):
    training = {"enabled": True, "model": "shapes", "args": ["--recipe", "paper", "--epochs", 1]}
    values = {"training": training | {"resources": {"limits": {"nvidia.com/gpu": 0}}}}
    job = find(rendered(values), "Job", "training")
    command, _ = as_process(job, {}, tmp_path)
    samples.write_image_folder(tmp_path / "data", *samples.pictures(20)[:2])
    subprocess.run([LABELSIEVE, *command[1:]], check=True)

    assert ImageModel(tmp_path / "models/shapes.onnx").card.classes == samples.SHAPES
    others = (values | {"replicaCount": 5}, {"training": {"enabled": True}})
    assert [find(rendered(other), "Job", "training")["metadata"] == job["metadata"] for other in others] == [
        True,
        False,
    ]
