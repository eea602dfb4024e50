package dev.spar.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes tokens, and the hashes by which a configuration names them. */
public final class Tokens {
  /** The user that the server's own token stands for. */
  static final String OWNER = "spl";

  private static final int RANDOM_BYTES = 24;

  private Tokens() {}

  public static String random() {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  /** A random token cannot be guessed from its hash, so it needs no salt and no slow function. */
  public static String hash(String token) {
    try {
      return "sha256:"
          + HexFormat.of()
              .formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }

  /** Whether a token can have this name. */
  public static boolean isName(String name) {
    return name.matches("[\\w-]{1,64}") && !name.equals(OWNER);
  }
}
