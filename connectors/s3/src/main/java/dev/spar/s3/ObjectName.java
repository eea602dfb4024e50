package dev.spar.s3;

import dev.spar.core.error.SplException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A name such as {@code s3://bucket/key}, taken apart. The key may be empty. */
record ObjectName(String bucket, String key) {
  private static final Pattern NAME = Pattern.compile("s3://([\\w.-]+)(?:/(.*))?", Pattern.DOTALL);

  /** The failure leaves the name out, since some tools let it hold credentials. */
  static ObjectName of(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches() || name.matches("(?is).*[?&](s3_\\w+|x-amz-[\\w-]+)=.*")) {
      throw SplException.badArgument("a name in S3 is written s3://bucket/key")
          .hint("Credentials belong in the settings or the environment.");
    }
    return new ObjectName(parts.group(1), Objects.requireNonNullElse(parts.group(2), ""));
  }

  ObjectName withKey(String other) {
    return new ObjectName(bucket, other);
  }

  @Override
  public String toString() {
    return "s3://" + bucket + "/" + key;
  }
}
