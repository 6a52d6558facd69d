from django.contrib.auth.views import LogoutView
from django.urls import path

from .views import administration, entrance, own

urlpatterns = [
    path("set-up/<str:token>/", entrance.set_up, name="set-up"),
    path("join/<slug:secret>/", entrance.join, name="join"),
    path("sign-in/", entrance.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", entrance.forgotten_password, name="forgotten-password"),
    path("password/<uidb64>/<token>/", entrance.ResetPassword.as_view(), name="reset-password"),
    path("account/", own.account, name="account"),
    path("account/password/", own.change_password, name="change-password"),
    path("account/mail/", own.change_mail, name="change-mail"),
    path("account/tokens/", own.add_token, name="add-token"),
    path("account/tokens/<int:pk>/revoke/", own.revoke_token, name="revoke-token"),
    path("users/", administration.users, name="users"),
    path("users/new/", administration.edit_user, name="add-user"),
    path("users/<int:pk>/", administration.edit_user, name="edit-user"),
    path("users/<int:pk>/reset/", administration.reset_link, name="reset-link"),
    path("users/<int:pk>/delete/", administration.delete_user, name="delete-user"),
    path("invitations/", administration.invitations, name="invitations"),
    path(
        "invitations/<int:pk>/revoke/", administration.revoke_invitation, name="revoke-invitation"
    ),
]
