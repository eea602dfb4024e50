package dev.spar.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes requests on to the test's store, notes them, and spoils those that a test chooses. */
final class Relay implements AutoCloseable {
  enum Fault {
    NONE,
    BUSY,
    DENIED,
    CUT_SHORT
  }

  private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: (\\d+)");

  final List<String> requests = new CopyOnWriteArrayList<>();
  final AtomicLong answerBytes = new AtomicLong();

  /** Given a request's first line. */
  volatile Function<String, Fault> faults = request -> Fault.NONE;

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket server = new ServerSocket(0, 50, loopback);
  private final int storePort;

  Relay(int storePort) throws IOException {
    this.storePort = storePort;
    new Thread(this::accept).start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = server.accept();
        new Thread(() -> serve(client)).start();
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket client) {
    try (client) {
      InputStream in = new BufferedInputStream(client.getInputStream());
      StringBuilder head = new StringBuilder();
      while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
        int next = in.read();
        if (next < 0) {
          return;
        }
        head.append((char) next);
      }
      if (head.indexOf("100-continue") >= 0) {
        client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(UTF_8));
      }
      Matcher length = LENGTH.matcher(head);
      byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
      String request = head.substring(0, head.indexOf(" HTTP/"));
      requests.add(request);
      byte[] answer = answer(faults.apply(request), head.toString(), body);
      answerBytes.addAndGet(answer.length);
      client.getOutputStream().write(answer);
    } catch (IOException e) {
      // The client sees a broken connection.
    }
  }

  private byte[] answer(Fault fault, String head, byte[] body) throws IOException {
    if (fault == Fault.BUSY || fault == Fault.DENIED) {
      String error =
          "<Error><Code>%s</Code><Message>for %s</Message></Error>"
              .formatted(fault == Fault.BUSY ? "InternalError" : "AccessDenied", S3Proxy.KEY_ID);
      return "HTTP/1.1 %d No\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
          .formatted(fault == Fault.BUSY ? 500 : 403, error.length(), error)
          .getBytes(UTF_8);
    }
    try (Socket store = new Socket(loopback, storePort)) {
      String once =
          head.replaceAll("(?i)(connection|expect): .*\r\n", "")
              .replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n");
      store.getOutputStream().write(once.getBytes(UTF_8));
      store.getOutputStream().write(body);
      byte[] answer = store.getInputStream().readAllBytes();
      return fault == Fault.CUT_SHORT ? Arrays.copyOf(answer, answer.length - 3) : answer;
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
