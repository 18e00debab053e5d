#pragma once

// Calls X with the name of each of Zstandard's stable error codes.
#define GYRE_ZSTD_ERRORS(X)                       \
  X(ZSTD_error_no_error)                          \
  X(ZSTD_error_GENERIC)                           \
  X(ZSTD_error_prefix_unknown)                    \
  X(ZSTD_error_version_unsupported)               \
  X(ZSTD_error_frameParameter_unsupported)        \
  X(ZSTD_error_frameParameter_windowTooLarge)     \
  X(ZSTD_error_corruption_detected)               \
  X(ZSTD_error_checksum_wrong)                    \
  X(ZSTD_error_literals_headerWrong)              \
  X(ZSTD_error_dictionary_corrupted)              \
  X(ZSTD_error_dictionary_wrong)                  \
  X(ZSTD_error_dictionaryCreation_failed)         \
  X(ZSTD_error_parameter_unsupported)             \
  X(ZSTD_error_parameter_combination_unsupported) \
  X(ZSTD_error_parameter_outOfBound)              \
  X(ZSTD_error_tableLog_tooLarge)                 \
  X(ZSTD_error_maxSymbolValue_tooLarge)           \
  X(ZSTD_error_maxSymbolValue_tooSmall)           \
  X(ZSTD_error_stabilityCondition_notRespected)   \
  X(ZSTD_error_stage_wrong)                       \
  X(ZSTD_error_init_missing)                      \
  X(ZSTD_error_memory_allocation)                 \
  X(ZSTD_error_workSpace_tooSmall)                \
  X(ZSTD_error_dstSize_tooSmall)                  \
  X(ZSTD_error_srcSize_wrong)                     \
  X(ZSTD_error_dstBuffer_null)                    \
  X(ZSTD_error_noForwardProgress_destFull)        \
  X(ZSTD_error_noForwardProgress_inputEmpty)
