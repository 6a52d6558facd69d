from django.contrib.auth.views import LogoutView
from django.urls import path

from . import views

urlpatterns = [
    path("set-up/<str:token>/", views.set_up, name="set-up"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", views.account, name="account"),
    path("users/", views.users, name="users"),
    path("users/new/", views.edit_user, name="add-user"),
    path("users/<int:pk>/", views.edit_user, name="edit-user"),
    path("users/<int:pk>/delete/", views.delete_user, name="delete-user"),
]
