from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from rest_framework.authtoken.models import Token

from webapp.accounts.session import signed_in


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    tokens = Token.objects.filter(user=signed_in(request))
    new_token = None
    if request.method == "POST":
        with transaction.atomic():
            tokens.delete()
            if "revoke" not in request.POST:
                new_token = Token.objects.create(user=signed_in(request))
    context = {"new_token": new_token, "has_token": tokens.exists()}
    return render(request, "accounts/account.html", context)
