"""The API's routes, and its OpenAPI description."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.http import HttpResponse
from django.urls import path
from ninja import NinjaAPI, Swagger
from ninja.openapi.schema import OpenAPISchema

from search.api import accounts, geocoding, pages, search
from search.api.errors import handle_errors
from search.api.replies import GEOJSON

_GEOJSON_TAGS = {"Search", "Geocoding"}
# Swagger UI writes styles into its elements.
_DOCS_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'"


class MopsiAPI(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Marks the GeoJSON replies as such. Ninja documents every reply as plain JSON."""
        schema = super().get_openapi_schema(**options)
        for route in schema["paths"].values():
            for operation in route.values():
                content = operation["responses"].get(200, {}).get("content", {})
                is_geojson = _GEOJSON_TAGS.intersection(operation.get("tags", ()))
                if is_geojson and "application/json" in content:
                    content[GEOJSON] = content.pop("application/json")
        return schema


class _LocalSwagger(Swagger):
    """Uses the scripts that ninja ships. Unless ninja is a Django app, it would use a CDN."""

    template_cdn = str(Path(Swagger.template_cdn).with_name("swagger.html"))


def _with_docs_policy(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def docs(*args: Any, **kwargs: Any) -> HttpResponse:
        response = view(*args, **kwargs)
        response["Content-Security-Policy"] = _DOCS_POLICY
        return response

    return docs


api = MopsiAPI(
    title="Mopsi",
    version="1",
    description="Services near a place, as GeoJSON. A token makes the results personal.",
    urls_namespace="api",
    docs=_LocalSwagger(settings={"validatorUrl": None}),
    docs_decorator=_with_docs_policy,
)
handle_errors(api)
for router in (search.router, geocoding.router, pages.router, accounts.router):
    api.add_router("", router)

urlpatterns = [path("", api.urls)]
