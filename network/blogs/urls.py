from django.urls import include, path

from .views import blogs, collections, posts

one_collection = [
    path("", collections.overview, name="collection"),
    path("settings/", collections.settings, name="collection-settings"),
    path("collect/", collections.collect, name="collect"),
    path("cut/", collections.cut, name="cut-blogs"),
    path("words/", collections.keywords, name="keywords"),
    path("export/<slug:table>.<slug:ending>", collections.export, name="export-blogs"),
    path("delete/", collections.delete, name="delete-collection"),
    path("blogs/", blogs.blogs, name="blogs"),
    path("blog/<int:number>/", blogs.blog, name="blog"),
    path("without-feed/", blogs.without_feed, name="without-feed"),
    path("coverage/", blogs.calendar, name="coverage"),
    path("posts/", posts.posts, name="posts"),
    path("posts/<int:number>/", posts.post, name="post"),
    path("cited/", posts.cited, {"name": "sites"}, name="cited-sites"),
    path("cited/posts/", posts.cited, {"name": "posts"}, name="cited-posts"),
    path("candidates/", posts.cited, {"name": "candidates"}, name="blog-candidates"),
]
urlpatterns = [
    path("blogs/", collections.collections, name="collections"),
    path("blogs/new/", collections.new, name="new-collection"),
    path("blogs/example/", collections.example, name="example-blogs"),
    path("blogs/<int:pk>/", include(one_collection)),
]
