package dev.spar.jdbc;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.calcite.avatica.ConnectStringParser;
import org.apache.calcite.avatica.DriverVersion;

/**
 * The driver for {@code jdbc:spl:http://HOST:PORT} and {@code https}. The token is the password.
 */
public final class RemoteDriver extends SparDriver {
  private static final String PREFIX = "jdbc:spl:";

  static {
    register(new RemoteDriver());
  }

  /** Whether a URL is this driver's, and not the embedded one's. */
  public static boolean isRemote(String url) {
    return url.startsWith(PREFIX + "http://") || url.startsWith(PREFIX + "https://");
  }

  @Override
  public boolean acceptsURL(String url) {
    return isRemote(url);
  }

  @Override
  protected String getConnectStringPrefix() {
    return PREFIX;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    return version("Spar remote JDBC driver", "Spar");
  }

  @Override
  protected Properties optionsIn(String url) throws SQLException {
    int end = url.indexOf(';');
    return ConnectStringParser.parse(end < 0 ? "" : url.substring(end + 1));
  }

  @Override
  protected ConnectionTarget open(String url, Map<String, String> options) throws SQLException {
    String server = url.substring(PREFIX.length()).split(";", 2)[0].replaceAll("/$", "");
    String token = options.getOrDefault("password", "");
    if (server.contains("@")) {
      throw Failures.of(Failures.BAD_TOKEN, "give the token as the password, not before the host");
    } else if (!token.chars().allMatch(letter -> letter > ' ' && letter <= '~')) {
      throw Failures.of(Failures.BAD_TOKEN, "the password must be the server's token");
    }
    try {
      String truststore = options.get("truststore");
      SSLSocketFactory sockets =
          truststore == null
              ? null
              : trusting(Path.of(truststore), options.getOrDefault("truststore_password", ""));
      return RemoteSession.open(new URI(server + Wire.PATH).toURL(), token, sockets);
    } catch (URISyntaxException | MalformedURLException e) {
      throw Failures.of(Failures.NO_CONNECTION, server + " is not the address of a server");
    }
  }

  private static SSLSocketFactory trusting(Path truststore, String password) throws SQLException {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(KeyStore.getInstance(truststore.toFile(), password.toCharArray()));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new SQLNonTransientConnectionException(
          "cannot read the trust store " + truststore + "; is its password right?",
          Failures.NO_CONNECTION,
          e);
    }
  }
}
