"""Keys and TLS, and that secrets stay out of logs and errors."""

import json
import ssl
import subprocess

import grpc
import httpx
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

from labelsieve import LabelSieveError
from labelsieve_client import Client, ModelNotFoundError, UnauthenticatedError, UnavailableError
from labelsieve_service.errors import StartError
from labelsieve_service.operating.keys import Keys
from labelsieve_service.operating.tls import Certificate
from labelsieve_service.settings import Settings
from tests.support import samples
from tests.support.answers import over_client, post
from tests.support.programs import Redis, Service, program, run_labelsieve
from tests.support.samples import QUICK_REQUEST


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("access")


@pytest.fixture(scope="module")
def locked(folder):
    (folder / "keys").write_text("hush-file\n")
    with Redis(None, "--requirepass", "hush/@:redis") as redis:
        secrets = {"LABELSIEVE_API_KEY": "hush-one, hush-two", "LABELSIEVE_REDIS_PASSWORD": "hush/@:redis"}
        with Service("--api-key-file", folder / "keys", "--redis-url", redis.url, env=secrets) as running:
            yield running


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1"])
def test_an_address_beyond_loopback_needs_a_key_or_an_opt_out(host):
    with pytest.raises(StartError, match="--allow-unauthenticated"):
        Keys(Settings(host=host, api_key=""))
    assert Keys(Settings(host=host, api_key="key")).are_required
    assert not Keys(Settings(host=host, allow_unauthenticated=True)).are_required


def test_a_comment_in_the_key_file_is_no_key(tmp_path):
    (tmp_path / "keys").write_text("# old key: X\nnew#1  # since May\n")
    keys = Keys(Settings(api_key_file=tmp_path / "keys"))
    keys.check("Bearer new#1")
    for word in ("#", "old", "X", "May"):
        with pytest.raises(LabelSieveError, match="missing or wrong"):
            keys.check(f"Bearer {word}")


def test_a_blank_key_does_not_open_the_service():
    run = run_labelsieve("serve", "--api-key", " , ", "--http-port", 0, "--grpc-port", 0, timeout=60)
    assert run.returncode == 2 and "holds no key" in run.stderr


@pytest.mark.parametrize(
    "header", [None, "", "Bearer", "Bearer hush", "Bearer hush-one,", "Basic hush-one", b"Bearer \xe9"]
)
def test_a_missing_or_wrong_key_gets_401(locked, header):
    headers = {} if header is None else {"Authorization": header}
    for method, path in (
        ("POST", "/v1/estimate-noise"),
        ("POST", "/v1/table-columns"),
        ("GET", "/v1/models"),
        ("GET", "/openapi.json"),
    ):
        response = locked.http.request(method, path, headers=headers)
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_health_metrics_and_the_page_need_no_key(locked):
    paths = ["/healthz", "/readyz", "/metrics", "/", "/host.js", "/static/main.js", "/sample.csv"]
    assert {locked.http.get(path).status_code for path in paths} == {200}
    assert locked.http.post("/review/open").status_code == 401
    with grpc.insecure_channel(locked.target) as channel:
        assert health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1


def test_the_client_and_grpcurl_need_the_key_too(locked, monkeypatch):
    with pytest.raises(UnauthenticatedError):
        over_client(locked, "estimate_noise", **QUICK_REQUEST)
    monkeypatch.setenv("LABELSIEVE_API_KEY", "hush-two")
    assert over_client(locked, "estimate_noise", **QUICK_REQUEST).noise.tolist() == [0, 3]

    def listing(*options):
        return subprocess.run([program("grpcurl"), "-plaintext", *options, locked.target, "list"], capture_output=True)

    assert b"Unauthenticated" in listing().stderr
    assert b"LabelSieveService" in listing("-H", "Authorization: Bearer hush-one").stdout


def test_keys_in_the_file_rotate_without_a_restart(locked, folder):
    def accepted():
        keys = ("hush-file", "hush-new")
        return [locked.http.get("/v1/models", headers=bearer(key)).status_code == 200 for key in keys]

    assert accepted() == [True, False]
    (folder / "keys").write_text("hush-file\r\nhush-new\r\n")
    assert accepted() == [True, True]
    (folder / "keys").write_text("hush-new")
    assert accepted() == [False, True]
    (folder / "keys").unlink()
    assert accepted() == [False, False]
    (folder / "keys").write_text("hush-file")


def test_no_key_password_or_payload_reaches_a_log_a_metric_or_an_error(locked):
    features, labels, _ = samples.table(40)
    key = bearer("hush-one")
    responses = [
        post(locked, "estimate_noise", bearer("hush-wrong"), **QUICK_REQUEST),
        post(locked, "estimate_noise", key, labels=["hush-label"], predictions=[1]),
        post(locked, "detect_label_noise", key, labels=["a"], images=[b"hush"], model="hush-model"),
        locked.http.post(
            "/v1/estimate-noise?hush", headers=key | {"Content-Type": "multipart/form-data; boundary=a"}, content="hush"
        ),
        locked.http.get("/hush-path"),
        *(post(locked, "estimate_noise", key, features=features, labels=labels) for _ in range(2)),
    ]
    assert [response.status_code for response in responses] == [401, 400, 404, 400, 404, 200, 200]
    assert responses[-1].json()["cached"]  # so Redis took the password
    assert "hush" not in "".join(response.text for response in (*responses, locked.http.get("/metrics"))) + locked.log
    assert all(json.loads(line)["time"] for line in locked.log.splitlines())


@pytest.mark.parametrize("name", ["../{folder}/shapes", "{path}/shapes", "./shapes", "shapes.onnx", "*", "", "\0"])
def test_a_models_name_is_never_a_path(service, model_dir, name):
    name = name.format(folder=model_dir.name, path=model_dir)
    with pytest.raises(ModelNotFoundError):
        over_client(service, "detect_label_noise", labels=["disc"], images=[b"x"], model=name)


def issue_certificate(folder, name):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    certificate.private_key_pem.write_to_path(folder / "tls.key")
    authority.cert_pem.write_to_path(folder / name)
    return folder / name


def test_both_transports_speak_tls_and_pick_up_a_renewed_certificate(tmp_path, monkeypatch):
    def check_trusted_by(authority):
        trust = ssl.create_default_context(cafile=authority)
        assert httpx.get(f"{service.url}/readyz", verify=trust, trust_env=False).status_code == 200
        with Client(service.target, ca_file=authority) as client:
            assert client.estimate_noise(**QUICK_REQUEST).noise.tolist() == [0, 3]

    first = issue_certificate(tmp_path, "first.pem")
    with Service("--tls-cert", tmp_path / "tls.crt", "--tls-key", tmp_path / "tls.key") as service:
        check_trusted_by(first)
        for options in ({}, {"tls": True}):  # plain text, and an authority that is not trusted
            with Client(service.target, retries=0, **options) as client, pytest.raises(UnavailableError):
                client.estimate_noise(**QUICK_REQUEST)

        (tmp_path / "tls.key").write_text("half written")
        check_trusted_by(first)
        check_trusted_by(second := issue_certificate(tmp_path, "second.pem"))
        monkeypatch.setenv("LABELSIEVE_CA_FILE", str(second))
        with Client(f"https://{service.target}") as client:
            assert client.estimate_noise(**QUICK_REQUEST).noise.tolist() == [0, 3]


def test_half_a_certificate_is_one_clear_error(tmp_path):
    authority = issue_certificate(tmp_path, "authority.pem")
    with pytest.raises(StartError, match="go together"):
        Certificate.of(Settings(tls_cert=tmp_path / "tls.crt"))
    with pytest.raises(StartError, match="not a PEM certificate and its"):
        Certificate.of(Settings(tls_cert=authority, tls_key=tmp_path / "tls.key"))
