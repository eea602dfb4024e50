package dev.spar.adapters.jdbc;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How to reach one database. */
public final class DataSource {
  /** Starts an attribute that is passed on to the driver. */
  public static final String DRIVER_PROPERTY = "property.";

  public static final List<String> ATTRIBUTES =
      List.of("url", "driver", "user", "password", "passwordEnv", "autoConnect", "batchSize");

  private static final int DEFAULT_BATCH_SIZE = 1000;
  private static final String PASSWORD_IN_URL =
      "(?i)(?:password|pwd)=([^&;]+)|//[^/:@]*:([^/@]+)@|:thin:[^/@]+/([^@]+)@";

  private final String name;
  private final String url;
  private final Map<String, String> attributes;

  /** The attributes are among {@link #ATTRIBUTES}, or start with {@link #DRIVER_PROPERTY}. */
  public DataSource(String name, Map<String, String> attributes) {
    this.name = name;
    this.attributes = Map.copyOf(attributes);
    for (String key : attributes.keySet()) {
      if (!ATTRIBUTES.contains(key) && !key.startsWith(DRIVER_PROPERTY)) {
        throw invalid("has no attribute " + key).suggesting(key, ATTRIBUTES);
      }
    }
    url = attributes.getOrDefault("url", "");
    if (url.isEmpty()) {
      throw invalid("needs a url");
    }
    if (!attributes.getOrDefault("autoConnect", "true").matches("(?i)true|false")) {
      throw invalid("needs true or false for autoConnect");
    }
    if (!attributes.getOrDefault("batchSize", "1").matches("[0-9]{1,9}")) {
      throw invalid("needs a whole number for batchSize");
    }
  }

  private SplException invalid(String problem) {
    return SplException.badArgument("the data source " + name + " " + problem);
  }

  public String name() {
    return name;
  }

  /** Whether every job has a variable of this name that holds a connection. */
  public boolean connectsByItself() {
    return Boolean.parseBoolean(attributes.get("autoConnect"));
  }

  /** Whether it is in memory, and no other connection can reach it. */
  boolean isPrivate() {
    return url.matches("jdbc:h2:mem:(;.*)?|jdbc:sqlite::memory:");
  }

  /** How many rows to send to the database at once. */
  int batchSize() {
    int size = Integer.parseInt(attributes.getOrDefault("batchSize", "0"));
    return size == 0 ? DEFAULT_BATCH_SIZE : size;
  }

  /** Connects and disconnects, and gives the database's product name and version. */
  public String test() {
    try (Connection connection = open()) {
      DatabaseMetaData about = connection.getMetaData();
      return about.getDatabaseProductName() + " " + about.getDatabaseProductVersion();
    } catch (SQLException e) {
      throw failure("cannot connect to " + name, e);
    }
  }

  Connection open() throws SQLException {
    Properties properties = new Properties();
    attributes.forEach(
        (key, value) -> {
          if (key.startsWith(DRIVER_PROPERTY)) {
            properties.put(key.substring(DRIVER_PROPERTY.length()), value);
          } else if (key.equals("user") || key.equals("password")) {
            properties.put(key, value);
          }
        });
    String variable = attributes.get("passwordEnv");
    if (variable != null) {
      String password = System.getenv(variable);
      if (password == null) {
        throw new SplException(
            ErrorCode.DATABASE,
            "the environment variable "
                + variable
                + ", for the password of "
                + name
                + ", is not set");
      }
      properties.put("password", password);
    }
    if (url.startsWith("jdbc:postgresql:")) {
      PostgresLog.hideUrls();
      // These are read as text, which the driver would make up from the binary form.
      properties.putIfAbsent("binaryTransferDisable", "TIMETZ,POINT,BOX");
    }
    Connection connection = driver().connect(url, properties);
    if (connection == null) {
      throw new SplException(ErrorCode.DATABASE, "the driver does not take the URL of " + name);
    }
    return connection;
  }

  private Driver driver() {
    String className = attributes.get("driver");
    try {
      return className == null
          ? DriverManager.getDriver(url)
          : Class.forName(className, false, DataSource.class.getClassLoader())
              .asSubclass(Driver.class)
              .getConstructor()
              .newInstance();
    } catch (SQLException | ReflectiveOperationException | ClassCastException e) {
      String wanted = className == null ? "for the URL of " + name : hideSecrets(className);
      throw new SplException(ErrorCode.DATABASE, "there is no JDBC driver " + wanted)
          .hint("Check the spelling, and put the driver's jar in Spar's drivers folder.");
    }
  }

  /** The failure has no cause, for a driver's exceptions may quote the URL. */
  SplException failure(String what, SQLException cause) {
    return new SplException(ErrorCode.DATABASE, what + ": " + messageOf(cause));
  }

  String messageOf(SQLException failure) {
    SQLException next = failure.getNextException(); // A batch's own message repeats the values.
    return hideSecrets(String.valueOf((next == null ? failure : next).getMessage())).strip();
  }

  private String hideSecrets(String message) {
    List<@Nullable String> secrets = new ArrayList<>();
    secrets.add(url);
    attributes.forEach(
        (key, value) -> {
          if (key.equals("passwordEnv")) {
            secrets.add(System.getenv(value));
          } else if (key.matches("(?i).*(password|pwd|secret|token).*")) {
            secrets.add(value);
          }
        });
    for (Matcher found = Pattern.compile(PASSWORD_IN_URL).matcher(url); found.find(); ) {
      for (int group = 1; group <= found.groupCount(); group++) {
        secrets.add(found.group(group));
      }
    }
    List<String> longestFirst = new ArrayList<>();
    for (String secret : secrets) {
      if (secret != null && !secret.isEmpty()) {
        longestFirst.add(secret);
      }
    }
    longestFirst.sort(Comparator.comparingInt(String::length).reversed());
    String hidden = message;
    for (String secret : longestFirst) {
      hidden = hidden.replace(secret, "***");
    }
    return hidden;
  }

  @Override
  public String toString() {
    return name;
  }

  /** PostgreSQL's driver logs a malformed URL, with any password in it. */
  private static final class PostgresLog {
    /** Held, for a logger that is collected forgets its filter. */
    private static final Logger LOGGER = Logger.getLogger("org.postgresql.Driver");

    static void hideUrls() {
      LOGGER.setFilter(entry -> !Arrays.toString(entry.getParameters()).contains("jdbc:"));
    }
  }
}
