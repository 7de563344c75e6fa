from django.urls import path

from webapp.exports import views

pages = [
    path("exports/", views.export_list, name="exports"),
    path("exports/<int:export_id>/", views.download, name="download"),
]
