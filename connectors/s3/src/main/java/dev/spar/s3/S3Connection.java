package dev.spar.s3;

import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A job's client, made at its first request from the {@code spl.s3.*} settings. */
final class S3Connection {
  /** The store's answer to a request that it did not carry out. */
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1L;

    final int status;

    Refusal(int status, String message) {
      super(message);
      this.status = status;
    }
  }

  static final int NOT_FOUND = 404;
  static final int PRECONDITION_FAILED = 412;
  static final int RANGE_NOT_SATISFIABLE = 416;

  private final Job job;
  private @Nullable S3Client client;

  S3Connection(Job job) {
    this.job = job;
  }

  /** Makes a request, with the SDK's retries. */
  <T> T call(Function<S3Client, T> request) throws IOException {
    job.checkCancelled();
    return callEvenIfCancelled(request);
  }

  <T> T callEvenIfCancelled(Function<S3Client, T> request) throws IOException {
    try {
      return request.apply(client());
    } catch (S3Exception e) {
      String code = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
      String answer =
          e.statusCode()
              + (code != null && code.matches("[A-Z][a-z][A-Za-z]{1,36}") ? " " + code : "");
      throw new Refusal(e.statusCode(), meaningOf(e.statusCode(), code) + " (S3: " + answer + ")");
    } catch (SdkException | UncheckedIOException e) {
      throw new IOException(
          e.getCause() instanceof IOException || e.getCause() instanceof UncheckedIOException
              ? "the connection to S3 failed; check spl.s3.endpoint and the network"
              : "no request to S3 could be completed; check the credentials and spl.s3.region");
    }
  }

  private static String meaningOf(int status, @Nullable String code) {
    return switch (status) {
      case 301 -> "the bucket is in another region than spl.s3.region";
      case 401, 403 -> "permission is denied";
      case NOT_FOUND -> "there is no such " + ("NoSuchBucket".equals(code) ? "bucket" : "file");
      case PRECONDITION_FAILED -> "another writer has changed it";
      default -> "the request failed";
    };
  }

  private synchronized S3Client client() {
    if (client == null) {
      client = connect(job.settings());
      job.own(client);
    }
    return client;
  }

  private static S3Client connect(Settings settings) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .overrideConfiguration(
                options -> options.retryStrategy(AwsRetryStrategy.standardRetryStrategy()));
    String endpoint = settings.get("spl.s3.endpoint");
    String region = settings.get("spl.s3.region");
    if (endpoint != null) {
      // Other stores may know neither buckets as host names nor the newer checksums.
      builder
          .endpointOverride(endpointAt(endpoint))
          .forcePathStyle(true)
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    }
    if (region != null || endpoint != null) {
      builder.region(region == null || region.isBlank() ? Region.US_EAST_1 : Region.of(region));
    }
    String id = settings.get("spl.s3.accessKeyId");
    String secret = settings.get("spl.s3.secretAccessKey");
    String token = settings.get("spl.s3.sessionToken");
    if (id != null || secret != null || token != null) {
      if (id == null
          || secret == null
          || !(id + secret + token).matches("\\p{Graph}+")
          || id.isEmpty()
          || secret.isEmpty()) {
        throw SplException.badArgument(
            "spl.s3.accessKeyId and spl.s3.secretAccessKey must both be set, without spaces");
      }
      builder.credentialsProvider(
          StaticCredentialsProvider.create(
              token == null
                  ? AwsBasicCredentials.create(id, secret)
                  : AwsSessionCredentials.create(id, secret, token)));
    }
    return builder.build();
  }

  private static URI endpointAt(String text) {
    try {
      URI uri = new URI(text);
      if (uri.getHost() != null && uri.getUserInfo() == null && text.matches("https?://.*")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Reported below, without the text, which may hold a password.
    }
    throw SplException.badArgument("spl.s3.endpoint must be a URL such as https://host:9000");
  }
}
