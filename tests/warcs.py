"""Records of web archives, written by hand."""

HTML = b"<a href='http://b.org/x'>B</a> <a href='/own'></a> <img src='//img.org/i.png'>"


def record(
    block, kind="response", url="http://a.org/", day="2008-05-01", form="application/http", **more
):
    head = {
        "WARC-Type": kind,
        "WARC-Target-URI": url,
        "WARC-Date": f"{day}T10:00:00Z",
        "Content-Type": form,
    }
    head |= {name.replace("_", "-"): value for name, value in more.items()} | {
        "Content-Length": len(block)
    }
    return (
        b"WARC/1.0\r\n"
        + "".join(f"{name}: {value}\r\n" for name, value in head.items()).encode()
        + b"\r\n"
        + block
        + b"\r\n\r\n"
    )


def http(body=HTML, headers="", status="200 OK"):
    return f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n{headers}\r\n".encode() + body
